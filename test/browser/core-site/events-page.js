import { carryOnEvents } from "./models.js";
import { EventClassifier } from "./node_modules/skewstream/dist/events.js";

window.carryOn = (job) => carryOnEvents(EventClassifier, job);
