import { useEffect, useState, type ReactNode } from 'react';
import { changedLines } from '#clients';
import type { ChangeDetail } from '#proposals';
import { LoadFailure, Notice } from '../controls/notice';
import { DiffView, useComparison, type Target } from '../diff/diff-view';
import { isImage } from '../preview/embeds';
import { Preview } from '../preview/preview';
import { ChangedSince, staleFileText } from '../proposal/obstacles';
import { LineCounts, OperationTag } from '../proposal/labels';
import type { TextView } from '../proposal/text-view';
import { useChangeTexts } from '../queue/pending';
import { PathChange } from '../text/text';
import { DeletedPicture, fileSize, WrittenAttachment } from './attachment';
import { FileTags } from './file-tags';
import type { ChangedFile } from './groups';

export interface FileDiffProps {
  id: string;
  file: ChangedFile;
  view: TextView | 'short';
  heightWhileLoading: number;
  target?: Target;
  tickBox?: ReactNode;
  onShowList?: () => void;
}

/** A file that is scrolled past sooner than this is never fetched. */
const FETCH_DELAY_MS = 60;

export function FileDiff(props: FileDiffProps): ReactNode {
  const { id, file, view, heightWhileLoading, target, tickBox, onShowList } = props;
  const { operation, path, staleReason, lines, newSize } = file;
  const [reached, setReached] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setReached, FETCH_DELAY_MS, true);
    return () => clearTimeout(timer);
  }, []);
  const isNote = lines !== undefined;
  const hasContent = isNote
    ? changedLines(file) > 0 || target !== undefined || view === 'preview'
    : newSize !== undefined;
  const needsDetail = hasContent || (isNote && staleReason === 'contentDrifted');
  const { data, error } = useChangeTexts(id, file, reached && needsDetail);
  const loading = needsDetail && !data && !error;

  return (
    <div
      className="card file-diff"
      aria-busy={loading}
      style={{ minHeight: loading ? heightWhileLoading : undefined }}
    >
      <div className="file-head">
        {tickBox}
        <OperationTag operation={operation} />
        <h2>
          <PathChange path={path} newPath={file.newPath} />
        </h2>
        <span className="file-facts">
          <FileTags files={[file]} most={3} />
          <span className="muted">{remarkOn(file)}</span>
          {lines && <LineCounts added={lines.added} removed={lines.removed} />}
          {onShowList && hasContent && (
            <button className="quiet to-list" onClick={onShowList}>
              <span aria-hidden>↑</span> Files
            </button>
          )}
        </span>
      </div>
      {staleReason && (
        <Notice tone="warning" title={`This file ${staleFileText(file)}`} code={staleReason}>
          {isNote && data?.current !== undefined && (
            <ChangedSince before={data.before ?? ''} current={data.current} />
          )}
        </Notice>
      )}
      {data && 'afterBase64' in data && <WrittenAttachment change={data} view={view} />}
      {data && isNote && hasContent && <Texts id={id} change={data} view={view} target={target} />}
      {reached && operation === 'delete' && isImage(path) && <DeletedPicture path={path} />}
      {!data && <LoadFailure error={error} />}
    </div>
  );
}

function Texts(
  props: Pick<FileDiffProps, 'id' | 'view' | 'target'> & { change: ChangeDetail },
): ReactNode {
  const { id, change, view, target } = props;
  const comparison = useComparison(change);
  const { path, newPath = path, before, after, leaving, arriving } = change;
  if (view !== 'preview') {
    return (
      <DiffView
        comparison={comparison}
        layout={view}
        leaving={leaving}
        arriving={arriving}
        target={target}
      />
    );
  }
  return after === null ? (
    <Preview text={before ?? ''} path={path} />
  ) : (
    <Preview text={after} path={newPath} proposal={id} />
  );
}

function remarkOn(file: ChangedFile): string {
  const { operation, lines, size, newSize } = file;
  if (!lines) {
    const sizes = [size, newSize].filter((bytes) => bytes !== undefined);
    return `Attachment, ${sizes.map(fileSize).join(' → ')}`;
  }
  if (changedLines(file) > 0) return '';
  return operation === 'create' || operation === 'delete' ? 'Empty' : 'Same text';
}
