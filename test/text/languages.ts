import { Random } from "../../src/math/random.js";

interface Language {
  /** What a message of each class holds one of. The two lists differ only in what the name says. */
  readonly cues: readonly [string, string];
  readonly filler: string;
  readonly separator: string;
  readonly length: number;
}

const range = (first: number, count: number): string =>
  Array.from({ length: count }, (_, at) => String.fromCodePoint(first + at)).join(" ");
const words = (ham: string, spam: string, filler: string): Language => ({
  cues: [ham, spam],
  filler,
  separator: " ",
  length: 6,
});
const unspaced = (ham: string, spam: string, filler: string, length = 3): Language => ({
  cues: [ham, spam],
  filler,
  separator: "",
  length,
});

const HAN = range(0x5100, 300);
const FOOD = range(0x1f345, 40);
const VIETNAMESE = "tôi anh không của và người một cho được này";

/** Told apart by single words, and so by any learner. */
export const BY_WORDS = {
  "Vietnamese tones": words("má bán cà mưa", "mà bàn cá mua", VIETNAMESE),
  "Vietnamese with and without marks": words("ma ban ca dau", "mã bạn cả đầu", VIETNAMESE),
  "Hindi vowel signs": words("कम दिन मिल सुख", "काम दीन मेल सूख", "यह है और में का से पर नहीं हम आप"),
  "Persian joiners": words("نامه‌ای خانه‌ها ته‌ران", "نامهای خانهها تهران", "این است که در از به با برای ما شما"),
  "Japanese voicing marks": unspaced("かき たす はん", "がぎ だず ぱん", range(0x307e, 16), 6),
  Russian: words("сор вес мои все нос", "сыр вёс мой всё нёс", "это как она так его только было когда мне уже"),
  "Russian beside its Latin twin": words("сор рос хор", "cop poc xop", "это как она так его the and for you not"),
  Greek: words("πότε νόμος άλλα ώρα", "ποτέ νομός αλλά όρα", "και το να είναι με για δεν από την που"),
  "emoji families": unspaced("👨‍👩‍👧", "👨‍👩‍👦", FOOD),
  "emoji joined or apart": unspaced("👨‍👩‍👧", "👨👩👧", FOOD),
  "skin tones": unspaced("👍🏻 👋🏼", "👍🏿 👋🏾", FOOD),
  flags: unspaced("🇸🇪 🇦🇺", "🇪🇸 🇺🇦", FOOD),
  "flags in a row": unspaced("🇫🇷 🇯🇵", "🇧🇿 🇰🇼", "🇩🇪 🇮🇹 🇨🇦 🇲🇽 🇳🇴 🇬🇭 🇱🇻 🇶🇦", 5),
  "words that touch a flag": unspaced("lunch", "prize", "🇩🇪 🇮🇹 🇨🇦 🇲🇽 🇳🇴 🇬🇭 🇱🇻 🇶🇦", 5),
} satisfies Record<string, Language>;

/** Told apart only by which characters are neighbours. */
export const BY_ORDER = {
  "two emoji": unspaced("🔥💰", "💰🔥", FOOD, 0),
  emoji: unspaced("🔥💰 🎁🚨", "💰🔥 🚨🎁", FOOD),
  "emoji in a long text": unspaced("🔥💰", "💰🔥", FOOD, 100),
  "whose skin tone": unspaced("👍🏻👋🏿", "👍🏿👋🏻", FOOD),
  Chinese: unspaced("上海 蜜蜂", "海上 蜂蜜", HAN, 2),
  "Chinese in a long text": unspaced("上海", "海上", HAN, 150),
  Thai: unspaced("กาย มาก", "ยาก กาม", range(0xe0a, 20)),
  "which kana is voiced": unspaced("かぎがき", "がぎかき", range(0x307e, 16)),
} satisfies Record<string, Language>;

/** Every third message is spam. */
export function messagesIn({ cues, filler, separator, length }: Language, count: number, seed: number) {
  const random = new Random(seed);
  const below = (limit: number): number => Math.floor(random.fraction() * limit);
  const pick = (list: string[]): string => list[below(list.length)];
  const fillers = filler.split(" ");
  const labels = Array.from({ length: count }, (_, row) => (row % 3 === 0 ? "spam" : "ham"));
  const rows = labels.map((label) => {
    const parts = Array.from({ length }, () => pick(fillers));
    parts.splice(below(length + 1), 0, pick(cues[Number(label === "spam")].split(" ")));
    return parts.join(separator);
  });
  return { rows, labels };
}
