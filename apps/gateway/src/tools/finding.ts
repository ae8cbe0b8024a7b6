import { LIMITS } from '#proposals';
import { Text } from '../arguments/fields';
import { NotePath, PageArguments, PATH_LENGTH } from './shared-arguments';
import { tool } from './tool';

class FilterArguments extends PageArguments {
  @Text('Only in this folder and those below it.', { optional: true, ...PATH_LENGTH })
  folder?: string;

  @Text('Only with this tag; "a" also matches "a/b".', {
    optional: true,
    max: LIMITS.queryCharacters,
  })
  tag?: string;
}

class SearchArguments extends FilterArguments {
  @Text('Words that must all occur. Double quotes make a phrase.', { max: LIMITS.queryCharacters })
  query!: string;
}

class LinksArguments extends PageArguments {
  @NotePath()
  path!: string;
}

export const searchNotes = tool({
  name: 'search_notes',
  title: 'Search notes',
  description: 'Full-text search, best match first, with snippets. Case and accents are ignored.',
  Arguments: SearchArguments,
  needs: 'read',
  run: (args, { vault }) => vault.search(args),
});

export const listNotes = tool({
  name: 'list_notes',
  title: 'List notes',
  description: 'The notes of the vault, of a folder or with a tag, by path.',
  Arguments: FilterArguments,
  needs: 'read',
  run: (args, { vault }) => vault.listNotes(args),
});

export const listTags = tool({
  name: 'list_tags',
  title: 'List tags',
  description: 'The tags in use, without "#", most used first, each with its number of notes.',
  Arguments: PageArguments,
  needs: 'read',
  run: (args, { vault }) => vault.listTags(args),
});

export const getLinks = tool({
  name: 'get_links',
  title: "Get a note's links",
  description:
    'The links in a note, each with the file that it leads to, and the files linking to it.',
  Arguments: LinksArguments,
  needs: 'read',
  run: (args, { vault }) => vault.links(args),
});
