// webRequest names the error of a load, but webNavigation, which may be heard first, gives only its nsresult.

const NAMES = new Map([
  [0x804b0002, "NS_BINDING_ABORTED"],
  [0x804b0004, "NS_BINDING_RETARGETED"],
  [0x804b000d, "NS_ERROR_CONNECTION_REFUSED"],
  [0x804b000e, "NS_ERROR_NET_TIMEOUT"],
  [0x804b0010, "NS_ERROR_OFFLINE"],
  [0x804b0012, "NS_ERROR_UNKNOWN_PROTOCOL"],
  [0x804b0013, "NS_ERROR_PORT_ACCESS_NOT_ALLOWED"],
  [0x804b0014, "NS_ERROR_NET_RESET"],
  [0x804b001e, "NS_ERROR_UNKNOWN_HOST"],
  [0x804b001f, "NS_ERROR_REDIRECT_LOOP"],
  [0x804b0047, "NS_ERROR_NET_INTERRUPT"],
  [0x805d0020, "NS_ERROR_PARSED_DATA_CACHED"],
]);

/** @param {string} error */
export function errorName(error) {
  return NAMES.get(Number(/^Error code (\d+)$/.exec(error)?.[1])) ?? error;
}

/** @param {string} error */
export function isAbort(error) {
  return /NS_BINDING_|NS_ERROR_ABORT|NS_ERROR_PARSED_DATA_CACHED/.test(errorName(error));
}
