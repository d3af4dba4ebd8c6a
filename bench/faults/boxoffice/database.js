// Tables in memory that refuse what a SQL database would, by throwing.
'use strict';

class DatabaseError extends Error {
  name = 'DatabaseError';
}

const fitsVarchar = (value) => value.length <= 255;
const fitsInt4 = (value) => Math.abs(value) < 2 ** 31;
const hasNoNul = (value) => !value.includes('\0');
const fitsThreeBytes = (value) => !/[\u{10000}-\u{10ffff}]/u.test(value);

function constraint(holds, message) {
  if (!holds) throw new DatabaseError(message);
}

class Table {
  rows = new Map();
  made = 0;

  constructor(prefix) {
    this.prefix = prefix;
  }

  isId(id) {
    return new RegExp(`^${this.prefix}_[0-9A-Z]{7}$`).test(id);
  }

  insert(row) {
    const serial = (++this.made * 2654435761) % 36 ** 7;
    const id = `${this.prefix}_${serial.toString(36).toUpperCase().padStart(7, '0')}`;
    this.rows.set(id, {...row, id});
    return this.rows.get(id);
  }

  where(test) {
    return [...this.rows.values()].filter(test);
  }
}

const connect = () => ({
  venue: new Table('ven'), show: new Table('shw'), promo: new Table('prm'), order: new Table('ord'),
});

module.exports = {connect, constraint, fitsVarchar, fitsInt4, hasNoNul, fitsThreeBytes};
