// Rewrites the generated part of the reference pages from the built code. With --check it only compares.
import { readFileSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import '../dist/apps/server/src/index.js';
import { definedEvents } from '../dist/libs/database/src/index.js';
import { describeSettings } from '../dist/libs/settings/src/index.js';

const MARK = '<!-- `npm run docs` writes the rest of this page from the code. -->';

const pages = { 'docs/settings.md': settingsReference(), 'docs/events.md': eventsReference() };
for (const [name, blocks] of Object.entries(pages)) {
  const file = new URL(`../${name}`, import.meta.url);
  const page = readFileSync(file, 'utf8');
  const fresh = `${page.split(MARK)[0]}${[MARK, ...blocks].join('\n\n')}\n`;
  if (fresh === page) continue;
  if (process.argv.includes('--check')) {
    console.error(`${name} is out of date. Run \`npm run docs\`.`);
    process.exitCode = 1;
  } else {
    writeFileSync(file, fresh);
  }
}

function settingsReference() {
  const settings = describeSettings().sort((a, b) => (a.name < b.name ? -1 : 1));
  const undescribed = settings.find(({ description }) => !description);
  if (undescribed) throw new Error(`${undescribed.name} needs a description in its schema.`);

  const rows = (required) => settings.filter((setting) => setting.required === required);
  const meaning = ({ schema, description }) => `${description} ${valuesOf(schema, description)}`.trim();
  return [
    '## Required',
    table(
      ['Setting', 'Meaning'],
      rows(true).map((setting) => [code(setting.name), meaning(setting)]),
    ),
    '## Others',
    table(
      ['Setting', 'Default', 'Meaning'],
      rows(false).map((setting) => [code(setting.name), code(setting.default), meaning(setting)]),
    ),
  ];
}

function valuesOf(schema, description) {
  const { type, minimum, maximum, enum: choices } = z.toJSONSchema(schema, { unrepresentable: 'any' });
  if (choices?.length < 10 && choices.some((choice) => !description.includes(choice)))
    return `One of ${choices.map(code).join(', ')}.`;
  return type === 'integer' ? `From ${minimum.toLocaleString('en')} to ${maximum.toLocaleString('en')}.` : '';
}

function eventsReference() {
  // An event without a topic never leaves the process.
  const events = [...definedEvents.values()]
    .filter(({ topic }) => topic)
    .sort((a, b) => (`${a.topic} ${a.type}` < `${b.topic} ${b.type}` ? -1 : 1));
  // Given data in which each field holds its own name, `key` returns the name of the field that it reads.
  const ownNames = new Proxy({}, { get: (_, field) => field });
  return [
    '## All events',
    table(
      ['Type', 'Topic', 'Key'],
      events.map(({ type, topic, key }) => [
        `[${code(type)}](#${type.replaceAll('.', '')})`,
        code(topic),
        code(key(ownNames)),
      ]),
    ),
    ...events.flatMap(({ type, description, schema }) => [
      `### ${type}`,
      description,
      table(['Field', 'Type', 'Notes'], fieldsOf(z.toJSONSchema(schema))),
    ]),
  ];
}

function fieldsOf({ properties = {}, required = [] }, prefix = '') {
  return Object.entries(properties).flatMap(([name, field]) => [
    [
      code(prefix + name),
      typeOf(field) + (required.includes(name) ? '' : ', or absent'),
      field.description ?? '',
    ],
    ...fieldsOf(field, `${prefix}${name}.`),
    ...fieldsOf(field.items ?? {}, `${prefix}${name}[].`),
  ]);
}

function typeOf({ anyOf, enum: choices, format, type }) {
  return (anyOf?.map(typeOf) ?? choices?.map(code) ?? [format ?? type].flat()).join(' or ');
}

function table(header, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

function code(value) {
  const text = String(value ?? '');
  return text && `\`${text}\``;
}
