// The service managers that start Lettuce at login.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { StartupFault } from '#vault/settings';
import type { Service } from './service';

export interface Manager {
  title: string;
  /** Whether this user has it running. */
  isPresent(): boolean;
  /** The file that describes the service to it. */
  fileFor(service: Service): string;
  /** Has it start the service at each login. */
  install(service: Service): void;
  start(service: Service): void;
  /** Stops the service, and undoes `install`. */
  uninstall(service: Service): void;
}

const unitName = ({ name }: Service): string => `lettuce-${name}.service`;

const systemd: Manager = {
  title: 'systemd',
  isPresent: () => succeeds('systemctl', '--user', 'show-environment'),
  fileFor(service) {
    const settings = process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config');
    return path.join(settings, 'systemd/user', unitName(service));
  },
  install(service) {
    write(this.fileFor(service), systemdUnit(service));
    runOrThrow('systemctl', '--user', 'enable', unitName(service));
  },
  start: (service) => runOrThrow('systemctl', '--user', 'restart', unitName(service)),
  uninstall(service) {
    const file = this.fileFor(service);
    succeeds('systemctl', '--user', 'disable', '--now', unitName(service));
    fs.rmSync(file, { force: true });
    succeeds('systemctl', '--user', 'daemon-reload');
  },
};

const launchdLabel = ({ name }: Service): string => `local.lettuce.${name}`;
const domain = (): string => `gui/${process.getuid?.()}`;

const launchd: Manager = {
  title: 'launchd',
  isPresent: () => succeeds('launchctl', 'print', domain()),
  fileFor: (service) =>
    path.join(os.homedir(), 'Library/LaunchAgents', `${launchdLabel(service)}.plist`),
  install(service) {
    write(this.fileFor(service), launchdAgent(service));
  },
  start(service) {
    // An agent that has ended is still loaded, and cannot be loaded twice.
    succeeds('launchctl', 'bootout', `${domain()}/${launchdLabel(service)}`);
    runOrThrow('launchctl', 'bootstrap', domain(), this.fileFor(service));
  },
  uninstall(service) {
    succeeds('launchctl', 'bootout', `${domain()}/${launchdLabel(service)}`);
    fs.rmSync(this.fileFor(service), { force: true });
  },
};

export const MANAGERS = [systemd, launchd];

/** The managers in which the service is installed. */
export function installedManagers(service: Service): Manager[] {
  return MANAGERS.filter((manager) => fs.existsSync(manager.fileFor(service)));
}

function systemdUnit({ name, script }: Service): string {
  const quoted = JSON.stringify(script).replace(/[%$]/g, '$&$&');
  return `# Written by \`lettuce start\`, and removed by \`lettuce stop\`.
[Unit]
Description=Lettuce, serving the vault ${name}

[Service]
ExecStart=/bin/sh ${quoted}
# Also after a start-up fault, so that a vault on a disk that mounts late is picked up.
Restart=on-failure
RestartSec=10
# Lettuce stops its own processes, in the right order.
KillMode=mixed
TimeoutStopSec=45

[Install]
WantedBy=default.target
`;
}

function launchdAgent(service: Service): string {
  const escaped = service.script.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- Written by \`lettuce start\`, and removed by \`lettuce stop\`. -->
<plist version="1.0">
<dict>
  <key>Label</key><string>${launchdLabel(service)}</string>
  <key>ProgramArguments</key><array><string>/bin/sh</string><string>${escaped}</string></array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <!-- Without this, reading a note that iCloud has taken off the disk fails instead of fetching it. -->
  <key>MaterializeDatalessFiles</key><true/>
  <key>ExitTimeOut</key><integer>45</integer>
</dict>
</plist>
`;
}

function write(file: string, text: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

function succeeds(program: string, ...args: string[]): boolean {
  return spawnSync(program, args, { stdio: 'ignore' }).status === 0;
}

function runOrThrow(program: string, ...args: string[]): void {
  const { status, stderr } = spawnSync(program, args, { encoding: 'utf8' });
  if (status !== 0) throw new StartupFault(`${program} ${args.join(' ')} failed: ${stderr.trim()}`);
}
