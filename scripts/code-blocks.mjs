/** The fenced blocks of a Markdown page, each with the number of its first line of code. */
export function codeBlocks(markdown) {
  return [...markdown.matchAll(/^( *)```(\w*).*\r?\n([\s\S]*?)^\1```/gm)].map(({ 2: language, 3: code, index }) => ({
    language,
    code,
    line: markdown.slice(0, index).split('\n').length + 1,
  }));
}
