import { useState, type ReactNode } from 'react';
import { Choice } from '../controls/choice';
import { useShortcuts } from '../controls/shortcuts';
import { recall, remember } from '../remembered';

type Layout = 'inline' | 'split';
export type TextView = Layout | 'preview';

const VIEW_NAMES = { inline: 'Inline', split: 'Side by side', preview: 'Preview' };

/** How the open proposal's texts are shown, and the control that changes that. So do d and p. */
export function useTextView(): { view: TextView; viewChoice: ReactNode; leavePreview: () => void } {
  const [layout, setLayout] = useState<Layout>(recall('layout') === 'split' ? 'split' : 'inline');
  // Not remembered: a preview shows no removals, so the next proposal opens on its diff.
  const [preview, setPreview] = useState(false);
  const choose = (view: TextView): void => {
    setPreview(view === 'preview');
    if (view === 'preview') return;
    setLayout(view);
    remember('layout', view);
  };
  useShortcuts({
    d: () => choose(layout === 'inline' ? 'split' : 'inline'),
    p: () => setPreview(!preview),
  });
  const view = preview ? 'preview' : layout;
  return {
    view,
    viewChoice: <Choice label="View" options={VIEW_NAMES} value={view} onChange={choose} />,
    leavePreview: () => setPreview(false),
  };
}
