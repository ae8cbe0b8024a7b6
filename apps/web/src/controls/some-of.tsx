import { useState, type ReactNode } from 'react';
import { number } from '../text/wording';

interface SomeOfProps<Item> {
  items: Item[];
  first?: number;
  className?: string;
  children: (item: Item) => ReactNode;
}

/** A list that may be thousands long: its first items, and the rest on request. */
export function SomeOf<Item>({
  items,
  first = 6,
  className,
  children,
}: SomeOfProps<Item>): ReactNode {
  const [all, setAll] = useState(false);
  const shown = all || items.length <= first + 1 ? items : items.slice(0, first);
  return (
    <ul className={`some-of ${className ?? ''}`}>
      {shown.map((item, index) => (
        <li key={index}>{children(item)}</li>
      ))}
      {shown.length < items.length && (
        <li>
          <button className="link" onClick={() => setAll(true)}>
            Show {number(items.length - first)} more
          </button>
        </li>
      )}
    </ul>
  );
}
