// Each phrase stands beside its translation where it is used, so neither can go missing.

const preferred = navigator.languages.find((tag) => /^(ja|en)\b/i.test(tag)) ?? "en";
export const language = preferred.slice(0, 2).toLowerCase();

export const t = (english, japanese) => (language === "ja" ? japanese : english);
export const number = (value) => value.toLocaleString(language);
export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
export const counted = (count, noun, unit) =>
  t(`${number(count)} ${noun}${count === 1 ? "" : "s"}`, `${number(count)}${unit}`);
export const documents = (count) => counted(count, "document", "件");

const PHRASES = [
  [/^in the title$/, "タイトルにある"],
  [/^in a heading$/, "見出しにある"],
  [/^the text describes it$/, "本文で詳しく述べている"],
  [/^on your list$/, "指定したリストにある"],
  [/^you gave this tag to similar documents$/, "似た文書にこのタグが付いている"],
  [/^mentioned once$/, "1回出てくる"],
  [/^mentioned (\d+) times$/, "$1回出てくる"],
  [/^typical of the topic (.*)$/s, "トピック「$1」によく出る"],
  [/^one of your own tags$/, "自分で付けたタグのひとつ"],
  [/^in ([\d,]+) of ([\d,]+) documents$/, "全$2件中$1件に出てくる"],
  [/^Reading text$/, "文章を読んでいます"],
  [/^Finding topics$/, "トピックを見つけています"],
  [/^Assigning topics$/, "トピックを割り当てています"],
  [/^Choosing tags$/, "タグを選んでいます"],
  [/^Adding$/, "追加しています"],
  [/^Saving$/, "保存しています"],
  [/^\(no value\)$/, "（値なし）"],
  [/^([-+\d.e]+) to ([-+\d.e]+)$/, "$1〜$2"],
  [/^(.*) is empty: it has no rows to tag$/s, "$1 は空です。タグを付ける行がありません。"],
  [/^cannot read (.*?): (.*)$/s, "$1 を読み込めません（$2）"],
  [/^no document has the id "(.*)"$/s, "ID が「$1」の文書はありません。"],
  [/^another topic is called "(.*)"$/s, "「$1」は別のトピックの名前です。"],
  [/^this request is larger than the limit of (.*)$/, "上限の $1 を超えています。"],
];

/** The API speaks English. A phrase that is not listed is shown as it came. */
export function phrase(text) {
  const found = language === "ja" && PHRASES.find(([pattern]) => pattern.test(text));
  return found ? text.replace(...found) : text;
}

/** Users' text need not be in the browser's language, and kanji take their shapes from `lang`. */
export const languageOf = (text) => (/[\u3040-\u30ff\u4e00-\u9fff]/.test(text) ? "ja" : "en");
