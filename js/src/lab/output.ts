/** Renders our widgets' outputs: the saved snapshot, or the widget whenever there is one.
 * Both are in the page, and lab.css shows one. */
import type { INotebookTracker } from "@jupyterlab/notebook";
import type { IRenderMime, IRenderMimeRegistry } from "@jupyterlab/rendermime";
import { Panel, Widget } from "@lumino/widgets";
import { htmlOf, modelIdOf } from "../snapshot/bundle";
import { createLiveView } from "./live";

export const OUTPUT_MIME = "application/vnd.pref-widgets.output+json";
/** How long a widget that a kernel has may take to appear, before its snapshot stands in. */
const LIVE_PATIENCE_MS = 5000;

/** A snapshot that is put on the page, and its charts drawn, only once it can be seen. */
class Still extends Widget {
  private html = "";
  private shown = "";
  private erase?: () => void;
  private readonly observer = new ResizeObserver(() => requestAnimationFrame(() => this.draw()));

  constructor() {
    super();
    this.node.classList.add("pw-output-still", "jp-RenderedHTMLCommon");
    this.observer.observe(this.node);
  }

  take(html: string): void {
    this.html = html;
    void this.draw();
  }

  private async draw(): Promise<void> {
    const html = this.node.clientWidth ? this.html : this.shown;
    if (html === this.shown || this.isDisposed) return;
    this.erase?.();
    // Only a trusted output reaches this renderer. The script of an exported one does not run.
    this.node.innerHTML = this.shown = html;
    if (!this.node.querySelector("[data-chart]")) return;
    const { drawCharts } = await import("../snapshot/charts");
    if (html === this.shown && !this.isDisposed) this.erase = drawCharts(this.node);
  }

  dispose(): void {
    this.observer.disconnect();
    this.erase?.();
    super.dispose();
  }
}

class Output extends Panel implements IRenderMime.IRenderer {
  private readonly still = new Still();
  private live?: Widget;
  private liveId?: string;
  private timer?: number;

  constructor(private readonly notebooks: INotebookTracker) {
    super();
    this.addClass("pw-output");
    this.addWidget(this.still);
  }

  async renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    const id = modelIdOf(model.data);
    const isComing = this.notebooks.find(
      (panel) => !!id && !!panel.sessionContext.session?.kernel?.hasComm(id),
    );
    clearTimeout(this.timer);
    const showStill = () => this.still.take(htmlOf(model.data));
    const hasCome = this.node.querySelector(".pw-root");
    if (isComing && !hasCome) this.timer = window.setTimeout(showStill, LIVE_PATIENCE_MS);
    else showStill();
    // The output area that knows this notebook's widgets adopts this renderer after this call.
    await Promise.resolve();
    void this.showLive(id);
  }

  private async showLive(id: string | undefined): Promise<void> {
    if (id === this.liveId) return;
    this.liveId = id;
    this.live?.dispose();
    const area = this.parent?.parent as { rendermime?: IRenderMimeRegistry } | undefined;
    const abandoned = () => this.isDisposed || this.liveId !== id;
    const live = id && area?.rendermime && (await createLiveView(area.rendermime, id, abandoned));
    if (!live) return;
    live.addClass("pw-output-view");
    this.live = live;
    this.addWidget(live);
  }
}

export function addOutputRenderer(
  application: IRenderMimeRegistry,
  notebooks: INotebookTracker,
): void {
  const factory = {
    safe: false,
    mimeTypes: [OUTPUT_MIME],
    createRenderer: () => new Output(notebooks),
  };
  // Ahead of the widget manager's own renderer, which has rank -10.
  application.addFactory(factory, -20);
}
