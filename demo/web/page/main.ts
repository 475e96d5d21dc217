import { FilePanel } from "./file-panel.js";
import { FraudPanel } from "./fraud-panel.js";
import { KernelPanel } from "./kernel-panel.js";
import { MessagePanel } from "./message-panel.js";
import { RacePanel } from "./race-panel.js";

const players = [new FraudPanel().player, new RacePanel().player];
new MessagePanel();
new FilePanel();
new KernelPanel(() => {
  for (const player of players) player.pause();
});
