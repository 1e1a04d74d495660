// The connection to the server. It sends the posts that changed, and a heartbeat.

const SILENCE_MS = 4000;
const RETRY_MS = 500;
let socket = null;

// Orders are never kept for later: nothing may move long after it was asked for.
export function send(order, values = {}) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ do: order, ...values }));
}

export function connect(listener) {
  const current = (socket = new WebSocket(`ws://${location.host}/socket`));
  let watchdog = setTimeout(drop, SILENCE_MS);
  let fresh = true; // the first message holds every post, and replaces what the page had

  function drop() {
    clearTimeout(watchdog);
    current.onmessage = current.onclose = socket = null;
    current.close();
    listener.lost();
    setTimeout(connect, RETRY_MS, listener);
  }

  current.onclose = drop;
  current.onmessage = ({ data }) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(drop, SILENCE_MS);
    listener.received(JSON.parse(data), fresh);
    fresh = false;
  };
}
