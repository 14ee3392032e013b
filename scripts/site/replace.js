/**
 * Unlike a plain replacement, this fails where there is nothing to replace, or more than one thing.
 * @param {string} text
 * @param {RegExp} pattern without the `g` flag
 * @param {(found: string) => string} replacement
 * @returns {string}
 */
export function replaceOnce(text, pattern, replacement) {
  const matches = [...text.matchAll(new RegExp(pattern, `${pattern.flags}g`))].length;
  if (matches !== 1) throw new Error(`Expected one match of ${pattern}, and found ${matches}.`);
  return text.replace(pattern, replacement);
}
