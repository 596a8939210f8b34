// Where the data come from. Raising "source" makes every view and counter start again.
bandviz.source = {
  /** Resolves once the source is known; the first page waits for it. */
  ready: async () => {},
  /** What each request carries, for the server's `read_source`. */
  payload: () => null,
  /** Settings whose default differs with this source. */
  defaults: () => ({}),
};
