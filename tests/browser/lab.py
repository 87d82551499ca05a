"""Drives one JupyterLab page, as a user would."""

import ast
import uuid
from contextlib import contextmanager

import nbformat
from playwright.sync_api import expect

from tests.browser.hosts import TOKEN, Complaints, wait_for

PATIENCE_MS = 40_000
expect.set_options(timeout=PATIENCE_MS)

NOTEBOOK = "window.jupyterapp.shell.currentWidget"
KERNEL = f"{NOTEBOOK}?.sessionContext?.session?.kernel"


def write_notebook(path, *sources, kernel="python3"):
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(source) for source in sources or [""]],
        metadata={"kernelspec": {"name": kernel, "display_name": kernel}},
    )
    nbformat.write(notebook, path)


class Lab:
    def __init__(self, browser, server, width=1400, height=1100, scale=1):
        self.server = server
        self.context = browser.new_context(
            viewport={"width": width, "height": height},
            device_scale_factor=scale,
            permissions=["clipboard-read", "clipboard-write"],
        )
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.complaints = Complaints(self.page)

    def start(self):
        # The server is shared, and remembers the theme that the last page chose.
        theme = self.server.settings / "@jupyterlab/apputils-extension/themes.jupyterlab-settings"
        theme.unlink(missing_ok=True)
        self.page.goto(f"{self.server.url}/lab/workspaces/{uuid.uuid4().hex}?token={TOKEN}")
        self._wait_until_restored()
        # It comes a moment later, and would take the focus from whatever a test had opened.
        expect(self.page.locator(".jp-Launcher")).to_be_focused()
        self.page.evaluate("jupyterapp.shell.collapseLeft()")
        return self

    def _wait_until_restored(self):
        self.page.wait_for_function("window.jupyterapp")
        self.page.evaluate("async () => { await jupyterapp.restored }")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def command(self, name, **args):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, args])

    def write_notebook(self, *sources, kernel="python3", name=None):
        name = name or f"{uuid.uuid4().hex[:8]}.ipynb"
        write_notebook(self.server.notebooks / name, *sources, kernel=kernel)
        return name

    def open(self, name):
        self.command("docmanager:open", path=name)
        self.page.wait_for_function(f"name => {NOTEBOOK}?.context?.path === name", arg=name)
        self.wait_for_kernel()
        return name

    def new_notebook(self, *sources, **options):
        """Open a notebook of these cells, not yet run, and return its name."""
        return self.open(self.write_notebook(*sources, **options))

    def run_notebook(self, *sources, **options):
        name = self.new_notebook(*sources, **options)
        self.command("notebook:run-all-cells")
        warnings = self.page.locator("[data-mime-type*='jupyter.stderr']").all_inner_texts()
        assert warnings == [], warnings
        return name

    def run_cell(self, source, wait=True):
        """Add a cell at the end, and run it."""
        self.page.evaluate(
            f"""async ([source, wait]) => {{
                const notebook = {NOTEBOOK}.content;
                notebook.model.sharedModel.addCell({{ cell_type: "code", source }});
                notebook.activeCellIndex = notebook.widgets.length - 1;
                const done = jupyterapp.commands.execute("notebook:run-cell");
                if (wait) await done;
            }}""",
            [source, wait],
        )

    def wait_for_kernel(self, status="idle"):
        self.page.wait_for_function(f"status => {KERNEL}?.status === status", arg=status)

    @contextmanager
    def busy_kernel(self):
        """A cell runs until the block ends."""
        flag = self.server.notebooks / uuid.uuid4().hex
        self.run_cell(
            f"import pathlib, time\nflag = pathlib.Path({str(flag)!r})\nflag.touch()\n"
            "while flag.exists(): time.sleep(0.05)",
            wait=False,
        )
        wait_for(flag.exists, "the cell to start")
        try:
            yield
        finally:
            flag.unlink()

    def value(self, expression):
        """The value in the kernel of an expression whose repr is a Python literal."""
        # As Markdown, since an extension may restyle plain text.
        reply = self.page.evaluate(
            f"""async (value) => {{
                const request = {{ code: "", silent: true, user_expressions: {{ value }} }};
                return (await {KERNEL}.requestExecute(request).done).content.user_expressions.value;
            }}""",
            f"__import__('IPython').display.Markdown('>' + repr(({expression})))",
        )
        assert reply["status"] == "ok", reply
        return ast.literal_eval(reply["data"]["text/markdown"][1:])

    def widget(self, kind):
        """The last widget of this kind in the visible notebook."""
        return self.page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)").get_by_test_id(kind).last

    def set_theme(self, name):
        theme = f"JupyterLab {name.title()}"
        self.command("apputils:change-theme", theme=theme)
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", theme)
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def reload(self, wait_for_kernel=True):
        self.command("docmanager:save-all")
        # Lab saves its layout a moment after the last change.
        self.page.wait_for_timeout(1200)
        self.page.reload()
        self._wait_until_restored()
        if wait_for_kernel:
            self.wait_for_kernel()

    def trust_notebook(self):
        self.page.evaluate("void jupyterapp.commands.execute('notebook:trust')")
        self.page.get_by_role("dialog").get_by_role("button", name="Trust").click()

    def download(self, button):
        with self.page.expect_download() as download:
            button.click()
        return download.value.path().read_text(encoding="utf-8-sig")

    def assert_quiet(self):
        assert self.complaints.errors == [], self.complaints.errors
        assert self.complaints.outside_requests == [], self.complaints.outside_requests

    def close(self):
        self.page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
        self.context.close()
