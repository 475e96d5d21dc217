// One test file takes in all the panels' tests, so that they share one build of the site and one browser.
import "./demo/fraud-panel.js";
import "./demo/race-panel.js";
import "./demo/message-panel.js";
import "./demo/file-panel.js";
