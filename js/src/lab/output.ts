/** Renders our widgets' outputs: the still view, or the live widget whenever there is one.
 * Both are in the page, and lab.css shows one. */
import { type IRenderMime, type IRenderMimeRegistry, MimeModel } from "@jupyterlab/rendermime";
import { Panel, type Widget } from "@lumino/widgets";
import { createLiveView, WIDGET_MIME } from "./live";

export const OUTPUT_MIME = "application/vnd.pref-widgets.output+json";
/** A live widget appears sooner than this, and its still view should not flash by first. */
const STILL_DELAY_MS = 600;

class Output extends Panel implements IRenderMime.IRenderer {
  private model?: IRenderMime.IMimeModel;
  private still?: Widget;
  private live?: Widget;
  private liveId?: string;

  constructor(private readonly application: IRenderMimeRegistry) {
    super();
    this.addClass("pw-output");
  }

  async renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    this.model = model;
    // The output area that knows this notebook's widgets adopts this renderer after this call.
    await Promise.resolve();
    setTimeout(() => this.showStill(model), this.still ? 0 : STILL_DELAY_MS);
    void this.showLive((model.data[WIDGET_MIME] as { model_id?: string } | undefined)?.model_id);
  }

  private async showLive(id: string | undefined): Promise<void> {
    if (!id || id === this.liveId) return;
    this.liveId = id;
    this.live?.dispose();
    const area = this.parent?.parent as { rendermime?: IRenderMimeRegistry } | undefined;
    const abandoned = () => this.isDisposed || this.liveId !== id;
    const live = area?.rendermime && (await createLiveView(area.rendermime, id, abandoned));
    if (!live) return;
    live.addClass("pw-output-view");
    this.live = live;
    this.addWidget(live);
  }

  private showStill(model: IRenderMime.IMimeModel): void {
    if (this.isDisposed || model !== this.model) return;
    this.still?.dispose();
    const still = this.application.createRenderer("text/html");
    const data = { "text/html": model.data["text/html"] ?? "" };
    void still.renderModel(new MimeModel({ data, trusted: model.trusted }));
    still.addClass("pw-output-still");
    this.still = still;
    this.addWidget(still);
  }
}

export function addOutputRenderer(application: IRenderMimeRegistry): void {
  const factory = {
    safe: false,
    mimeTypes: [OUTPUT_MIME],
    createRenderer: () => new Output(application),
  };
  // Ahead of the widget manager's own renderer, which has rank -10.
  application.addFactory(factory, -20);
}
