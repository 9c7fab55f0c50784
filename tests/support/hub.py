"""A real JupyterHub on loopback, with the documented settings. The benchmarks use this too."""

import os
import socket
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support import lab

USERS, PASSWORD = ("first", "second"), "only for this test"
SETTINGS = Path(__file__).parents[2] / "docs/jupyterhub_config.py"

# These stand in for a real site's accounts: a home folder each, and one password.
_LOCAL = """
c.JupyterHub.bind_url = "http://127.0.0.1:{0}/class/"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{1}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{2}"
c.JupyterHub.authenticator_class = "shared-password"
c.SharedPasswordAuthenticator.user_password = {password!r}
c.Authenticator.allowed_users = {users!r}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.args += ["--allow-root"]
c.Spawner.env_keep = ["PATH"]
c.Spawner.http_timeout = 120
"""


@contextmanager
def running_hub(folder, course=""):
    """Yield its address. Each user's home is in `folder`."""
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
        ports = [each.getsockname()[1] for each in sockets]
    homes = str(folder / "{username}")
    local = _LOCAL.format(*ports, password=PASSWORD, users=set(USERS), homes=homes)
    settings = SETTINGS.read_text("utf-8").replace('COURSE = ""', f"COURSE = {str(course)!r}")
    (state := folder / ".hub").mkdir()  # hidden, so that no report takes it for a learner
    (state / SETTINGS.name).write_text(settings + local, "utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = sys.executable, "-m", "jupyterhub"
    with lab.running(state, *command, ready=r"(?<=now running at )\S+", PATH=path) as address:
        yield address


def log_in(browser, address, user):
    """A page of this user's own, at their first lesson."""
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.set_default_timeout(120_000)
    page.goto(address)
    page.get_by_label("Username").fill(user)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    lab.wait_until_idle(page)
    return page
