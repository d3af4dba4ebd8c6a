// The box office's actions. `call.check` refuses a request unless the named fault is planted, in
// which case the code after it runs on with the bad value, as it would without the check.
'use strict';

const {text, integer, flag, moment, list, object} = require('./schema');
const sql = require('./database');

const Price = object({amount: integer({minimum: 0, maximum: 1000000}), currency: text({example: 'EUR'})});
const Buyer = object({name: text({minLength: 1, maxLength: 80}), email: text({format: 'email'})});
const Venue = object({id: text(), title: text(), timezone: text(), capacity: integer(), 'notes?': text()});
const Show = object({
  id: text(), venue: text(), title: text(), startsAt: moment(), price: Price, labels: list(text()),
  state: text({enum: ['draft', 'on_sale']}),
});
const Promo = object({
  id: text(), code: text(), 'percentOff?': integer(), 'amountOff?': integer(), 'uses?': integer(),
});
const Order = object({
  id: text(), show: text(), seats: integer(), buyer: Buyer, total: integer(), refunded: flag(),
});
const Done = object({});
const page = (item) => object({hits: {type: 'array', items: item}, found: integer()});

const paged = (rows, offset = 0, size = 20) => ({hits: rows.slice(offset, offset + size), found: rows.length});

function isTimezone(timeZone) {
  try {
    return Boolean(new Intl.DateTimeFormat('en', {timeZone}));
  } catch {
    return false;
  }
}

function remove(call, table, row) {
  call.db[table].rows.delete(row.id);
  return {};
}

module.exports = {
  'venue.create': {
    takes: {
      title: text({minLength: 1}), capacity: integer({minimum: 1}),
      'timezone?': text({default: 'Europe/Lisbon'}), 'notes?': text({maxLength: 500}),
    },
    gives: Venue,
    run(call, {title, capacity, timezone = 'Europe/Lisbon', notes}) {
      call.check(isTimezone(timezone), 'timezone', 'unknown_timezone', 'unknown-timezone');
      const clock = new Intl.DateTimeFormat('en', {timeZone: timezone});
      call.check(sql.fitsVarchar(title), 'title', 'too_long', 'long-title');
      sql.constraint(sql.fitsVarchar(title), 'value too long for type character varying(255)');
      call.check(sql.fitsInt4(capacity), 'capacity', 'too_large', 'huge-capacity');
      sql.constraint(sql.fitsInt4(capacity), 'integer out of range');
      return call.insert('venue', {title, capacity, timezone, notes, clock});
    },
  },
  'venue.search': {
    reads: true,
    takes: {
      'text?': text(), 'orderBy?': text({default: 'title'}), 'page?': integer({default: 1}),
      'perPage?': integer({minimum: 1, maximum: 100}),
    },
    gives: page(Venue),
    run(call, {text: words = '', orderBy = 'title', page: number = 1, perPage = 20}) {
      const balanced = words.split("'").length % 2 === 1;
      if (!balanced && call.slips('lone-quote')) sql.constraint(false, 'unterminated quoted string');
      const known = Object.hasOwn(Venue.properties, orderBy);
      call.check(known, 'orderBy', 'unknown_column', 'unknown-column');
      sql.constraint(known, 'column does not exist');
      call.check(number > 0, 'page', 'too_small', 'page-zero');
      sql.constraint(number > 0, 'OFFSET must not be negative');
      const rows = call.mine('venue').filter((venue) => venue.title.includes(words));
      rows.sort((a, b) => (a[orderBy] < b[orderBy] ? -1 : 1));
      return paged(rows, (number - 1) * perPage, perPage);
    },
  },
  'venue.info': {
    reads: true,
    takes: {venue: text()},
    gives: Venue,
    run(call, {venue}) {
      if (!call.db.venue.isId(venue) && call.slips('malformed-id')) {
        sql.constraint(false, 'invalid input syntax for type venue_id');
      }
      return call.find('venue', venue);
    },
  },
  'venue.update': {
    takes: {
      venue: text(),
      changes: object({'title?': text({minLength: 1, maxLength: 255}), 'notes?': text({maxLength: 500})}),
    },
    gives: Venue,
    run(call, {venue, changes}) {
      const row = call.find('venue', venue);
      const columns = ['title', 'notes'].filter((name) => name in changes);
      call.check(columns.length, 'changes', 'nothing_to_change', 'empty-update');
      sql.constraint(columns.length, 'syntax error at or near "WHERE"');
      for (const name of columns) row[name] = changes[name];
      if (changes.notes?.length > 100 && call.slips('notes-cut')) row.notes = row.notes.slice(0, 100);
      return row;
    },
  },
  'venue.remove': {
    takes: {venue: text()},
    gives: Done,
    run(call, {venue}) {
      const row = call.find('venue', venue);
      const unused = !call.mine('show').some((show) => show.venue === venue);
      call.check(unused, 'venue', 'has_shows', 'venue-in-use', 409);
      sql.constraint(unused, 'delete violates foreign key constraint "show_venue_fkey"');
      return remove(call, 'venue', row);
    },
  },

  'show.create': {
    takes: {
      venue: text(), title: text({minLength: 1, maxLength: 120}), startsAt: moment(), price: Price,
      'labels?': list(text({maxLength: 30})),
    },
    gives: Show,
    unchecked: {
      'startsAt format': ['invalid-start', (input) => Number.isNaN(Date.parse(input.startsAt))],
      'price type': ['null-price', (input) => input.price === null],
      'labels type': ['labels-not-list', () => true],
    },
    run(call, {venue, title, startsAt, price, labels = []}) {
      const row = {venue, title, state: 'draft'};
      row.startsAt = new Date(startsAt).toISOString();
      row.price = {amount: price.amount, currency: price.currency};
      row.labels = labels.map(String);
      const exists = call.db.venue.rows.has(venue);
      call.check(exists, 'venue', 'venue_not_found', 'missing-venue', 404);
      sql.constraint(exists, 'insert violates foreign key constraint "show_venue_fkey"');
      call.find('venue', venue);
      call.check(/^[a-z]{3}$/i.test(price.currency), 'price.currency', 'unknown_currency', 'odd-currency');
      return call.insert('show', row);
    },
  },
  'show.search': {
    reads: true,
    takes: {'venue?': text(), 'since?': moment(), 'until?': moment(), 'label?': text()},
    gives: page(Show),
    run(call, {venue, since, until, label}) {
      let rows = call.mine('show').filter((show) => (venue ?? show.venue) === show.venue);
      if (label) rows = rows.filter((show) => show.labels.includes(label));
      if (until && !since && !call.slips('until-alone')) since = '0000-01-01T00:00:00Z';
      if (since || until) {
        const [from, to] = [since.trim(), until ?? '9999-12-31T00:00:00Z'].map(Date.parse);
        rows = rows.filter((show) => from <= Date.parse(show.startsAt) && Date.parse(show.startsAt) <= to);
      }
      return paged(rows);
    },
  },
  'show.info': {reads: true, takes: {show: text()}, gives: Show, run: (call, {show}) => call.find('show', show)},
  'show.publish': {
    takes: {show: text()},
    gives: Show,
    run(call, {show}) {
      const row = call.find('show', show);
      call.check(row.state === 'draft', 'show', 'already_on_sale', null, 409);
      return Object.assign(row, {state: 'on_sale'});
    },
  },
  'show.report': {
    reads: true,
    takes: {show: text(), 'groupBy?': text({enum: ['none', 'promo', 'buyer']})},
    gives: object({sold: integer(), 'best?': text()}),
    open: 'open-report',
    run(call, {show, groupBy}) {
      call.find('show', show, !call.account);
      const orders = call.db.order.where((order) => order.show === show);
      const report = {sold: orders.reduce((sum, order) => sum + order.seats, 0)};
      if (groupBy === 'buyer' && (orders.length || call.slips('empty-report'))) {
        report.best = orders.reduce((a, b) => (a.seats < b.seats ? b : a)).buyer.email;
      }
      return report;
    },
  },
  'show.remove': {
    takes: {show: text()},
    gives: Done,
    run(call, {show}) {
      const row = call.find('show', show);
      for (const order of call.db.order.where((each) => each.show === show)) remove(call, 'order', order);
      return remove(call, 'show', row);
    },
  },

  'promo.create': {
    takes: {
      code: text({minLength: 3, maxLength: 40}), 'percentOff?': integer({minimum: 1, maximum: 100}),
      'amountOff?': integer({minimum: 1, maximum: 100000}),
    },
    gives: Promo,
    unparsed: 'broken-json',
    run(call, {code, percentOff, amountOff}) {
      call.check(!(percentOff && amountOff), 'amountOff', 'one_discount_only', 'two-discounts');
      sql.constraint(!(percentOff && amountOff), 'row violates check constraint "one_discount"');
      const free = !call.mine('promo').some((promo) => promo.code === code);
      call.check(free, 'code', 'code_taken', 'duplicate-code', 409);
      sql.constraint(free, 'duplicate key value violates unique constraint "promo_code_key"');
      return call.insert('promo', {code, percentOff, amountOff});
    },
  },
  'promo.info': {
    reads: true,
    takes: {promo: text(), 'withUses?': flag()},
    gives: Promo,
    run(call, {promo, withUses}) {
      const row = call.find('promo', promo);
      if (!withUses) return row;
      const uses = call.db.order.where((order) => order.promo === promo).length;
      return {...row, uses: call.slips('count-as-text') ? String(uses) : uses};
    },
  },
  'promo.remove': {
    takes: {promo: text()},
    gives: Done,
    run: (call, {promo}) => remove(call, 'promo', call.find('promo', promo)),
  },

  'order.place': {
    takes: {show: text(), seats: integer({minimum: 1, maximum: 10}), buyer: Buyer, 'promo?': text()},
    gives: Order,
    unchecked: {'seats type': ['half-a-seat', ({seats}) => typeof seats === 'number' && seats % 1 > 0]},
    run(call, {show, seats, buyer: {name, email}, promo}) {
      const tickets = new Array(seats).fill(show);
      const {state, price} = call.find('show', show);
      call.check(state === 'on_sale', 'show', 'show_not_on_sale', null, 409);
      const {percentOff = 0, amountOff = 0} = promo === undefined ? {} : call.find('promo', promo);
      if (!sql.fitsThreeBytes(name) && call.slips('emoji-name')) {
        sql.constraint(false, "Incorrect string value for column 'buyer_name'");
      }
      const total = Math.max(0, Math.round(price.amount * tickets.length * (1 - percentOff / 100)) - amountOff);
      return call.insert('order', {show, seats, buyer: {name, email}, promo, total, refunded: false});
    },
  },
  'order.info': {
    reads: true,
    takes: {order: text()},
    gives: Order,
    run(call, {order}) {
      const owner = call.db.order.rows.get(order)?.account ?? call.account;
      return call.find('order', order, owner !== call.account && call.slips('anyones-order'));
    },
  },
  'order.receipt': {
    reads: true,
    takes: {order: text()},
    gives: object({line: text()}),
    run(call, {order}) {
      const {show, seats, total} = call.find('order', order);
      const {currency} = call.find('show', show).price;
      if (!/^[a-z]{3}$/i.test(currency)) call.slips('odd-currency');
      const money = new Intl.NumberFormat('en', {style: 'currency', currency});
      return {line: `${seats} seats, ${money.format(total / 100)}`};
    },
  },
  'order.refund': {
    takes: {order: text(), 'reason?': text({maxLength: 200})},
    gives: Order,
    run(call, {order, reason = ''}) {
      const row = call.find('order', order);
      call.check(sql.hasNoNul(reason), 'reason', 'bad_character', 'reason-with-nul');
      sql.constraint(sql.hasNoNul(reason), 'invalid byte sequence for encoding "UTF8": 0x00');
      call.check(!row.refunded, 'order', 'already_refunded', 'refund-twice', 409);
      sql.constraint(!row.refunded, 'duplicate key value violates unique constraint "refund_order_key"');
      return Object.assign(row, {refunded: true});
    },
  },
};
