import Markdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import type { Tree } from './parse';

// Rendering is the page's job. This takes the tree that react-markdown would have rendered.
const send = () => (tree: Tree) => {
  postMessage(
    JSON.stringify(tree, (key, value: unknown) => (key === 'position' ? undefined : value)),
  );
};

addEventListener('message', ({ data }: MessageEvent<string>) => {
  Markdown({ children: data, remarkPlugins: [remarkGfm], rehypePlugins: [send] });
});
