// Asks the core what it is running, and shows that.
import { call, Refusal, repeat } from './api.js';
import { Match } from './contest/match.js';
import { byId, setName, setText } from './dom.js';
import { bindKeys } from './keys.js';
import { Fleet } from './fleet/fleet.js';
import { TimeControls } from './timecontrols.js';
import { Stage } from './stage.js';
import { startTheme } from './theme.js';
import { Timeline } from './timeline.js';

/** @typedef {import('./api.js').Status} Status */

const stage = new Stage();
const timeControls = new TimeControls();
startTheme(() => stage.redraw());

const openHelp = () => byId('help', HTMLDialogElement).showModal();
byId('help-open').onclick = openHelp;
bindKeys({ '?': openHelp });

/** @type {{kind: string, subject: Fleet | Match} | undefined} */
let shown;

/** @param {Status} status */
function show(status) {
  // Another kind of core has taken the port, or another version with its own page.
  const kind = JSON.stringify([status.version, status.contest, status.replay]);
  if (shown && shown.kind !== kind) return location.reload();
  if (!shown) {
    document.body.classList.add(status.contest ? 'is-contest' : 'is-fleet');
    document.body.classList.toggle('is-replay', status.replay);
    shown = { kind, subject: status.contest ? new Match(stage) : new Fleet(stage, status.replay) };
    if (status.replay) timeControls.timeline = new Timeline(() => timeControls.pause());
  }
  shown.subject.setStatus(status);
  timeControls.timeline?.setRun(status.run_id);
  timeControls.show(status);
  showRecording(status);
}

/** The run goes on without its recording, so this stays up for as long as the run does. @param {Status} status */
function showRecording({ recording }) {
  byId('recording-stopped').hidden = !recording?.stopped;
  setText(byId('recording-error'), recording?.error ?? '');
}

/** @param {string} problem empty while the core answers */
function showConnection(problem) {
  document.body.classList.toggle('is-offline', problem !== '' && !document.body.matches('.is-over'));
  byId('offline').hidden = !problem;
  setText(byId('offline'), problem);
  if (problem) setName(byId('connection'), 'Disconnected');
}

repeat(250, async () => {
  const status = await call('GET', 'status').catch(error => {
    const locked = error instanceof Refusal && error.status === 401;
    showConnection(locked ? 'The core now has another token. Reload the page to enter it.' : 'The connection to the core is lost. Trying again…');
    throw error;
  });
  showConnection('');
  show(status);
});
