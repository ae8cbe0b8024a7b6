import { PageArguments } from './shared-arguments';
import { tool } from './tool';

export const listTags = tool({
  name: 'list_tags',
  title: 'List tags',
  description: 'The tags in use, most used first, with their counts.',
  Arguments: PageArguments,
  needs: 'read',
  run: (args, { vault }) => vault.index.listTags(args),
});
