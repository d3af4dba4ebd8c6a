// Builds the schemas that the actions declare, and checks values against them.
'use strict';

const text = (more) => ({type: 'string', ...more});
const integer = (more) => ({type: 'integer', ...more});
const flag = () => ({type: 'boolean'});
const moment = () => text({format: 'date-time'});
const list = (items) => ({type: 'array', items, maxItems: 100});

// A name that ends in "?" is optional.
function object(members) {
  const names = Object.keys(members);
  const required = names.filter((name) => !name.endsWith('?'));
  const properties = Object.fromEntries(names.map((name) => [name.replace('?', ''), members[name]]));
  return {type: 'object', properties, ...(required.length ? {required} : {})};
}

const IS = {
  string: (value) => typeof value === 'string' && value.isWellFormed(),
  integer: Number.isSafeInteger,
  boolean: (value) => typeof value === 'boolean',
  array: Array.isArray,
  object: (value) => value !== null && typeof value === 'object' && !Array.isArray(value),
};
const FORMATS = {
  'date-time': (value) => /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/.test(value) &&
    /^\d/.test(new Date(value).toJSON() ?? ''),
  email: (value) => /^[\w.+-]{1,64}@[\w.-]{1,100}$/.test(value),
};

// Yields [path, rule] for each rule that the value breaks. Unknown members are ignored.
function* problems(value, schema, path) {
  if (!IS[schema.type](value)) return yield [path, 'type'];
  if (schema.enum && !schema.enum.includes(value)) yield [path, 'enum'];
  if (schema.format && !FORMATS[schema.format](value)) yield [path, 'format'];
  if (value < schema.minimum || value > schema.maximum) yield [path, 'range'];
  if (value.length < schema.minLength || value.length > (schema.maxLength ?? schema.maxItems)) {
    yield [path, 'length'];
  }
  if (schema.items) for (const item of value) yield* problems(item, schema.items, `${path}[]`);
  for (const [name, member] of Object.entries(schema.properties ?? {})) {
    const inner = path ? `${path}.${name}` : name;
    if (Object.hasOwn(value, name)) yield* problems(value[name], member, inner);
    else if (schema.required?.includes(name)) yield [inner, 'required'];
  }
}

function fromQuery(value, schema) {
  if (schema.type === 'integer' && /^-?\d+$/.test(value)) return Number(value);
  if (schema.type === 'boolean' && /^(true|false)$/.test(value)) return value === 'true';
  return value;
}

module.exports = {text, integer, flag, moment, list, object, problems, fromQuery};
