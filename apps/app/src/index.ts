import { operator } from '@kranix/controller';
import { appController } from './controller.ts';

export const component = operator('app', [appController]);
