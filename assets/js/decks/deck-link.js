// A deck without data as a link. It follows the "#", where a server sets no limit to its length.
bandviz.deckLink = (() => {
  "use strict";
  const NAME = "shared";
  const MOST_CHARACTERS = 200_000;
  const MOST_BYTES = 2 ** 20;
  // By name, the links' texts that this browser would not store, as in some frames. They stay in the address.
  const unstored = new Map();
  const refuse = (reason) => {
    throw new bandviz.api.Refusal(reason);
  };

  async function pack(deck) {
    const zipped = new Blob([JSON.stringify(deck)]).stream().pipeThrough(new CompressionStream("gzip"));
    const base64 = await bandviz.api.content(await new Response(zipped).blob());
    return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  }

  async function unpack(text) {
    let size = 0;
    const limited = new TransformStream({
      transform(chunk, stream) {
        size += chunk.length;
        if (size > MOST_BYTES) stream.error();
        else stream.enqueue(chunk);
      },
    });
    try {
      const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
      const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
      return { ...(await new Response(unzipped.pipeThrough(limited)).json()), data: {} };
    } catch {
      return refuse(size > MOST_BYTES ? "This link holds more than a deck may." : "This link to a deck is cut short or damaged. Ask for it again.");
    }
  }

  /** Hand the user a link to `deck`, which students will get: the speaker's notes stay behind. */
  async function copy(deck) {
    if (deck.scenes.some((step) => step.data)) refuse("A link never holds your data. Download this deck, or export it, to share it.");
    const { deck: checked } = await bandviz.api.ask("deck", { deck });
    const text = await pack({ ...checked, scenes: checked.scenes.map(({ notes, ...step }) => step) });
    if (text.length > MOST_CHARACTERS) refuse("This deck is too long for a link. Download it to share it.");
    const link = `${location.origin}${bandviz.config.prefix}lessons?deck=${NAME}#${text}`;
    const notes = deck.scenes.some((step) => step.notes) ? " Your speaker notes are left out." : "";
    try {
      await navigator.clipboard.writeText(link);
      bandviz.notices.show("deck", `The link is copied. It holds the deck as it is now.${notes}`, { kind: "info", seconds: 6 });
    } catch {
      prompt(`Copy this link.${notes}`, link);
    }
  }

  /** The name by which a deck opens from now on. One that has come in the address is kept first. */
  async function receive(name) {
    const text = location.hash.slice(1);
    // A gzip file ends with its content's checksum and length.
    const own = `${NAME}-${text.slice(-12)}`;
    if (name !== NAME && name !== own) return name;
    await bandviz.store.set(own, await unpack(text)).catch(() => unstored.set(own, text));
    return own;
  }

  async function read(name) {
    if (unstored.has(name)) return unpack(unstored.get(name));
    return (await bandviz.store.get(name).catch(() => null)) ?? refuse("This deck was opened in another browser. Ask for the link that it came in.");
  }

  /** What must end the address of this deck's steps, for a reload to find the deck. */
  const fragment = (name) => (unstored.has(name) ? `#${unstored.get(name)}` : "");

  return { copy, receive, read, fragment, names: (name) => Boolean(name?.startsWith(`${NAME}-`)) };
})();
