// Added to the test copy of the extension, so that a test can do what the person does: look at the tab strip,
// open a tab, change a setting. Each step of a path reads a property or, if it is a list, calls with those arguments.

/** @param {number} port @param {Record<string, unknown>} roots */
export function connectRemoteControl(port, roots) {
  /** @type {number[]} */
  const activations = [];
  chrome.tabs.onActivated.addListener(({ tabId }) => activations.push(tabId));
  const socket = new WebSocket(`ws://127.0.0.1:${port}`);
  socket.onmessage = async ({ data }) => {
    const { id, path } = JSON.parse(data);
    try {
      let [owner, value] = [undefined, { ...roots, activations }];
      for (const step of path)
        [owner, value] = [value, Array.isArray(step) ? await value.apply(owner, step) : value[step]];
      socket.send(JSON.stringify({ id, value }));
    } catch (error) {
      socket.send(JSON.stringify({ id, error: String(error) }));
    }
  };
}
