import { useMemo, useState, type ReactNode } from 'react';
import { count } from '#clients';
import { foldName } from '#markdown';
import {
  ACCESS_LEVELS,
  type Access,
  type AccessLevel,
  type FolderRule,
  type StillHidden,
} from '#proposals';
import { SomeOf } from '../controls/some-of';
import { Path, Text } from '../text/text';
import { foldersLeadingTo, LEVEL_NAMES, levelIn, type Folder } from './folders';

/** How many of a folder's subfolders, or of a search's results, are shown at first. */
const FIRST_FOLDERS = 50;

interface TreeProps {
  folders: Folder[];
  rules: FolderRule[];
  access: Access;
  stillHidden: StillHidden[];
  /** With an empty level, the folder inherits. */
  onSetRule: (folder: string, level: AccessLevel | '') => void;
}

export function FolderTree(tree: TreeProps): ReactNode {
  const { folders, rules } = tree;
  const [search, setSearch] = useState('');
  const wanted = foldName(search.trim());
  const found = useMemo(
    () => folders.filter(({ folded }) => folded.includes(wanted)),
    [folders, wanted],
  );
  // The order follows the rules as of the last search, so that no row moves while it is being set.
  const [pinnedRules, setPinnedRules] = useState(rules);
  const pinned = useMemo(() => foldersLeadingTo(pinnedRules, folders), [pinnedRules, folders]);
  return (
    <>
      <input
        type="search"
        aria-label="Find a folder"
        placeholder="Find a folder"
        value={search}
        onChange={({ target }) => {
          setSearch(target.value);
          setPinnedRules(rules);
        }}
      />
      <div className="folder-tree">
        {!wanted && folders[0] && <Branch folder={folders[0]} pinned={pinned} tree={tree} />}
        {wanted && found.length === 0 && <p className="muted">No folder has that in its path.</p>}
        {wanted && found.length > 0 && (
          <SomeOf key={wanted} items={found} first={FIRST_FOLDERS}>
            {(folder) => (
              <Row folder={folder} tree={tree}>
                <span className="folder-name">
                  <Path path={folder.path} />
                </span>
              </Row>
            )}
          </SomeOf>
        )}
      </div>
    </>
  );
}

/** A folder and, while it is open, its subfolders. The `pinned` ones come first and start open. */
function Branch(props: { folder: Folder; pinned: Set<Folder>; tree: TreeProps }): ReactNode {
  const { folder, pinned, tree } = props;
  const first = folder.children.filter((child) => pinned.has(child));
  const [isOpen, setIsOpen] = useState(!folder.parent || first.length > 0);
  const name = folder.parent ? <Text>{folder.name}</Text> : 'Whole vault';
  return (
    <>
      <Row folder={folder} tree={tree}>
        {folder.children.length > 0 ? (
          <button
            className="plain-button folder-name"
            aria-expanded={isOpen}
            onClick={() => setIsOpen(!isOpen)}
          >
            {name}
          </button>
        ) : (
          <span className="folder-name">{name}</span>
        )}
      </Row>
      {isOpen && folder.children.length > 0 && (
        <SomeOf
          items={[...first, ...folder.children.filter((child) => !pinned.has(child))]}
          first={first.length + FIRST_FOLDERS}
        >
          {(child) => <Branch key={child.path} folder={child} pinned={pinned} tree={tree} />}
        </SomeOf>
      )}
    </>
  );
}

function Row(props: { folder: Folder; tree: TreeProps; children: ReactNode }): ReactNode {
  const { path, folded, parent, totalNotes } = props.folder;
  const { rules, access, stillHidden, onSetRule } = props.tree;
  const own = rules.find(({ folder }) => foldName(folder) === folded)?.access;
  const limit = stillHidden.find((entry) => entry.path === path)?.access;
  const inherited = parent ? levelIn(access, parent) : access.settings.mode;
  return (
    <div className="folder-row" data-level={own ?? inherited} data-has-rule={own !== undefined}>
      <div className="folder-title">
        {props.children}
        {limit && (
          <span className="tag warning">Still {limit === 'hidden' ? 'hidden' : 'limited'}</span>
        )}
      </div>
      <span className="muted">{count(totalNotes, 'note')}</span>
      <select
        aria-label={`Access to ${parent ? path : 'the whole vault'}`}
        value={own ?? ''}
        onChange={({ target }) => onSetRule(path, target.value as AccessLevel | '')}
      >
        <option value="">Inherit ({inherited})</option>
        {ACCESS_LEVELS.map((level) => (
          <option key={level} value={level}>
            {LEVEL_NAMES[level]}
          </option>
        ))}
      </select>
    </div>
  );
}
