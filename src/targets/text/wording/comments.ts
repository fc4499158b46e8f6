/** Adds the source's comments to a syntax tree: its licences alone, or all of them. */
import type { SourceText } from '../../../ir/wording.js';
import { distinct, licencesIn } from '../../../source/comments.js';
import type { Commenter } from '../style.js';
import { preprocessorLine, type SyntaxTree } from '../tree.js';
import { attachComments } from './attach-comments.js';

function licencesOf(texts: readonly SourceText[]): string[][] {
  return distinct(texts.flatMap(({ file, isWgsl }) => licencesIn(file.text, isWgsl)));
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

export const keepLicences: Commenter = (tree, texts) => withHeadings(tree, licencesOf(texts));

export const keepComments: Commenter = (tree, texts, out) => {
  const { remarks, heading } = attachComments(tree, texts);
  out.remarks = remarks;
  return withHeadings(tree, [...licencesOf(texts), heading]);
};
