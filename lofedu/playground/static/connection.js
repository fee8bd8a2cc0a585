// Requests to Python. A few travel at once; the rest wait, and a newer move replaces a waiting one.

// With only one request in flight, a distant Python would idle between them.
// With no limit, a slow one would fall ever further behind the pointer.
const MOST_IN_FLIGHT = 3;
const PATIENCE_MS = 2500;
const SPACING_MS = 10; // a fast mouse would otherwise exceed the server's limit on messages

class Connection {
  isStalled = false;
  #name = Math.random().toString(36).slice(2);
  #count = 0;
  #waiting = [];
  #inFlight = [];
  #isTooSoon = false;
  #timer;

  constructor(send, onChange) {
    this.send = send;
    this.onChange = onChange;
  }

  get isIdle() {
    return !this.#waiting.length && !this.#inFlight.length;
  }

  // What Python has not answered yet, oldest first.
  get pending() {
    return [...this.#inFlight, ...this.#waiting];
  }

  newId() {
    return `${this.#name}-${++this.#count}`;
  }

  // Requests of one gesture, such as a drag, replace each other and are undone together.
  request(action, details = {}) {
    if (details.gesture && this.#waiting.at(-1)?.gesture === details.gesture) this.#waiting.pop();
    this.#waiting.push({ action, ...details, id: this.newId() });
    this.#send();
    this.onChange();
  }

  // Python answers in order, so one answer settles all earlier requests too.
  answered(id) {
    this.#inFlight.splice(0, this.#inFlight.findIndex((request) => request.id === id) + 1);
    this.isStalled = false;
    this.stopTimer();
    this.#send();
  }

  stopTimer() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #send() {
    if (this.#waiting.length && this.#inFlight.length < MOST_IN_FLIGHT && !this.#isTooSoon) {
      this.#isTooSoon = true;
      setTimeout(() => {
        this.#isTooSoon = false;
        this.#send();
      }, SPACING_MS);
      this.#inFlight.push(this.#waiting.shift());
      try {
        this.send(this.#inFlight.at(-1));
      } catch {
        this.isStalled = true; // the kernel is gone
      }
    }
    if (this.#inFlight.length) this.#timer ??= setTimeout(() => this.#stall(), PATIENCE_MS);
  }

  // An answer may be lost for good, so one more request may go out to find out.
  #stall() {
    this.isStalled = true;
    this.#timer = undefined;
    if (this.#waiting.length) this.#inFlight.shift();
    this.#send();
    this.onChange();
  }
}
