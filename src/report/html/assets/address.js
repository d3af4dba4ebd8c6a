// address.js: what is being looked at, kept in the address so that a link and Back both work.
//
//     #causes?cause=3fa9c2d1&operation=addItem        #exchanges?q=PATCH+/carts&verdict=failed
//
// A control calls go or amend. A view listens, and is told which keys changed. It only ever sets the
// fragment, which a page may do from a file and inside a sandboxed frame too.

// Browsers ignore a page that changes its address many times a second, as a held key would.
const ADDRESS_DELAY_MILLISECONDS = 150;

function parseAddress(fragment) {
  const [, tab, query] = fragment.match(/^#?([^?]*)\??(.*)$/s);
  return {...Object.fromEntries(new URLSearchParams(query)), tab};
}

// With the `?` it names no element, so the browser neither scrolls nor moves the focus.
function formatAddress({tab, ...rest}) {
  return `#${tab}?${new URLSearchParams(Object.entries(rest).filter(([, value]) => value))}`;
}

class Address {
  constructor() {
    this.state = parseAddress(location.hash);
    this.written = location.hash;
    this.listeners = [];
    this.timer = null;
    this.typedKey = null;
    addEventListener("hashchange", () => {
      if (location.hash === this.written) return;
      clearTimeout(this.timer);
      this.timer = this.typedKey = null;
      this.written = location.hash;
      this.become(parseAddress(location.hash), true);
    });
  }

  get(key) {
    return this.state[key] || "";
  }

  // `listener(changed, isArrival)` gets a test for keys. An arrival is by Back, Forward or a link.
  listen(listener) {
    this.listeners.push(listener);
  }

  arrive() {
    for (const listener of this.listeners) listener(() => true, true);
  }

  become(state, isArrival) {
    const before = this.state;
    this.state = state;
    const changed = (...keys) => keys.some((key) => (before[key] || "") !== this.get(key));
    for (const listener of this.listeners) listener(changed, isArrival);
  }

  // Makes a new entry in the history.
  go(changes) {
    if (this.timer) this.write();
    this.typedKey = null;
    const state = {...this.state, ...changes};
    if (formatAddress(state) !== formatAddress(this.state)) location.hash = formatAddress(state);
    this.written = location.hash;
    this.become(state, false);
  }

  // Changes the present entry.
  amend(changes) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.write(), ADDRESS_DELAY_MILLISECONDS);
    this.become({...this.state, ...changes}, false);
  }

  // All that is typed into one box is one entry.
  type(key, changes) {
    if (this.typedKey === key) return this.amend(changes);
    this.go(changes);
    this.typedKey = key;
  }

  write() {
    clearTimeout(this.timer);
    this.timer = null;
    location.replace(formatAddress(this.state));
    this.written = location.hash;
  }
}
