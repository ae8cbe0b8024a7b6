import './shell/theme.css';
import './controls/controls.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { queries } from './server/queries';
import { App } from './shell/app';
import { followAddress } from './shell/route';

followAddress();

createRoot(document.getElementById('root')!).render(
  <QueryClientProvider client={queries}>
    <App />
  </QueryClientProvider>,
);
