// Requests to the server, and putting its replies on the page.
bandviz.api = (() => {
  const TIMEOUT = 30000;
  const AWAY = "The server is not answering. This is the last picture; it resumes by itself.";

  /** The server's reason for not doing what was asked. */
  class Refusal extends Error {}

  /** One attempt; null if the server is away. */
  async function attempt(name, body) {
    try {
      const response = await fetch(`${bandviz.config.prefix}api/${name}`, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body,
        signal: AbortSignal.timeout(TIMEOUT),
      });
      if (response.status > 500) return null;
      if (response.headers.get("Content-Type") === "application/json") return await response.json();
      return { error: `The server could not answer this request (status ${response.status}).` };
    } catch {
      return null;
    }
  }

  /**
   * Post the scene, the look, the source and `fields`, which may override them. While the server
   * is away or busy it tries again, unless `wanted()` has turned false: then it gives null.
   */
  async function post(name, fields = {}, wanted = () => true) {
    const scene = bandviz.scene.stated();
    const source = bandviz.source.payload();
    const request = { scene, source, ...bandviz.theme.look(), ...fields };
    // A user's data travel only to a worker that asks for them.
    const body = JSON.stringify({ ...request, source: request.source && { key: request.source.key } });
    let [reply, tries] = [null, 0];
    await new bandviz.Scheduler().run(async () => {
      reply = await attempt(name, body);
      if (reply?.resend) reply = await attempt(name, JSON.stringify(request));
      if (reply) bandviz.notices.clear("server");
      else if (tries > 0) bandviz.notices.show("server", AWAY);
      if (!reply || reply.busy) return Math.min(60 * 2 ** tries++, 1000) * (0.5 + Math.random());
    }, { wanted });
    if (reply?.error && reply.inactive) bandviz.controls.annotate(reply);
    if (reply?.error) throw Object.assign(new Refusal(reply.error), { named: reply.named });
    return reply?.busy ? null : reply;
  }

  /** The data of a request that depends on neither the scene nor the source. */
  const ask = async (name, fields, wanted) => (await post(name, { scene: {}, source: null, ...fields }, wanted))?.data;

  /** For `catch`: gives a refusal's reason to `handle`, and lets any other error through. */
  const onRefusal = (handle) => (error) => {
    if (!(error instanceof Refusal)) throw error;
    handle(error.message, error.named);
  };

  /** For `catch`: shows a refusal's reason as a notice on this topic. */
  const report = (topic) => onRefusal((reason) => bandviz.notices.show(topic, reason));

  /** Put a reply's text, components, control states and figures on the page. */
  async function apply(reply) {
    for (const [id, text] of Object.entries(reply.text)) bandviz.write(bandviz.byId(id), text);
    for (const [id, props] of Object.entries(reply.props)) {
      if (bandviz.byId(id)) dash_clientside.set_props(id, props);
    }
    bandviz.controls.annotate(reply);
    await Promise.all(Object.entries(reply.figures).map(([id, f]) => bandviz.plot.draw(id, f)));
  }

  /** A file's bytes, as a request carries them. It is refused if it is unreadable or too large. */
  const content = (blob, megabytes = Infinity, advice = "") =>
    new Promise((resolve, reject) => {
      if (blob.size > megabytes * 1e6) throw new Refusal(`The file is larger than the limit of ${megabytes} MB.${advice}`);
      const reader = new FileReader();
      reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
      reader.onerror = () => reject(new Refusal("The browser cannot open this file."));
      reader.readAsDataURL(blob);
    });

  return { post, ask, content, apply, onRefusal, report, Refusal };
})();
