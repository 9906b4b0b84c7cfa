import { calls } from '../features/calls';
import { check } from '../features/check';
import { contract } from '../features/contract';
import { log } from '../features/log';
import { mock } from '../features/mock';
import { present } from '../features/present';
import { questions } from '../features/questions';
import { replay } from '../features/replay';
import { servers } from '../features/servers';
import { sessions } from '../features/sessions';
import { tour } from '../features/tour';
import { windowCommands } from './commands';

/** Menus and every other shared place are filled in this order. */
export const FEATURES = [
  tour,
  sessions,
  servers,
  calls,
  check,
  contract,
  mock,
  questions,
  log,
  replay,
  present,
  { commands: windowCommands },
];
