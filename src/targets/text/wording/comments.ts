/** Adds the source's comments to a syntax tree: its licences alone, or all of them. */
import type { SourceText } from '../../../ir/wording.js';
import { asLines, commentRanges, commentsIn, isLicence } from '../../../source/comments.js';
import type { Commenter } from '../style.js';
import { preprocessorLine, type SyntaxTree } from '../tree.js';
import { attachComments } from './attach-comments.js';

/** The lines of each licence in the texts. One that several files repeat is given once. */
function licencesIn(texts: readonly SourceText[]): string[][] {
  const licences = new Map<string, string[]>();
  for (const { file, isWgsl } of texts) {
    const { text } = file;
    if (!text.includes('/') || !isLicence(text)) continue;
    let lines: string[] = [];
    const comments = commentsIn(text, commentRanges(text, isWgsl));
    for (const [i, { start, end, isLicence }] of comments.entries()) {
      if (!isLicence) continue;
      lines = lines.concat(asLines(text.slice(start, end)));
      // The paragraphs of a licence stay together, even if another licence has some of the same.
      if (comments[i + 1]?.isLicence && text.slice(end, comments[i + 1].start).trim() === '') lines.push('//');
      else licences.set(lines.join('\n'), lines.splice(0));
    }
  }
  return [...licences.values()];
}

/** Puts comments at the top, but below `#version`, which WebGL wants on the first line. */
function withHeadings(tree: SyntaxTree, comments: readonly string[][]): SyntaxTree {
  if (comments.length === 0) return tree;
  const [head, ...rest] = tree;
  const version = head[0]?.kind === 'preprocessor' ? 1 : 0;
  return [
    head.slice(0, version),
    ...comments.map((lines) => lines.map(preprocessorLine)),
    head.slice(version),
    ...rest,
  ];
}

export const keepLicences: Commenter = (tree, texts) => withHeadings(tree, licencesIn(texts));

export const keepComments: Commenter = (tree, texts, out) => {
  const { remarks, heading } = attachComments(tree, texts);
  out.remarks = remarks;
  return withHeadings(tree, [...licencesIn(texts), heading]);
};
