import { main } from '@kranix/controller';
import { appController } from './index.ts';

process.exit(await main(appController, process.argv.slice(2), process.env));
