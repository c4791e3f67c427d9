#!/usr/bin/env node
// ES5 and CommonJS, so that a Node too old to parse the bundle still gets as far as saying so.
/* eslint-disable @typescript-eslint/no-require-imports */
var path = require('path');

var NEEDED = 24;
var found = process.versions.node;

if (parseInt(found, 10) < NEEDED) {
  console.error('kranix needs Node %d or newer, but %s is Node %s.', NEEDED, process.execPath, found);
  console.error('Install a newer one from https://nodejs.org, and put it first on PATH.');
  process.exit(1);
}

require(path.join(__dirname, '../../../dist/apps/cli/main.js'));
