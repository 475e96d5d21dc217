export type { MailRow } from "./mail-row.js";
export { readMail } from "./read-mail.js";
