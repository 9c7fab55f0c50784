"""Open JupyterLab for a learner."""

import os
import secrets
from pathlib import Path

from jupyter_server.serverapp import ServerApp
from jupyterlab.labapp import LabApp
from traitlets.config import Config
from traitlets.config.loader import KVArgParseConfigLoader

from lessonlib.checking.store import FOLDER_NAME, FOLDER_VARIABLE
from lessonlib.course import COURSE_VARIABLE

LOOPBACK = "127.0.0.1"


def read_options(arguments: list[str]) -> tuple[Config, list[str]]:
    """What JupyterLab would make of these arguments, and those that belong to no option."""
    loader = KVArgParseConfigLoader(arguments, aliases=LabApp.aliases, flags=LabApp.flags)
    return loader.load_config(), loader.extra_args


def serve(folder: Path, lesson: str, options: list[str]) -> None:
    """Run JupyterLab in `folder`, open at `lesson`, until it is stopped.

    No configuration file can open the server to others. Only the learner's own `options` can.
    """
    token = os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24)
    defaults = {
        "ServerApp.ip": LOOPBACK,
        "ServerApp.allow_root": True,
        "ServerApp.root_dir": folder,
        "IdentityProvider.token": token,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",  # the usual one asks a package registry for a list
        "LabApp.default_url": f"/lab/tree/{lesson}",
        "LabApp.app_settings_dir": Path(__file__).with_name("settings"),
    }
    # Jupyter takes several of these under more than one class, so compare the setting's name alone.
    chosen = {name for section in read_options(options)[0].values() for name in section}
    arguments = [f"--{key}={v}" for key, v in defaults.items() if key.split(".")[1] not in chosen]
    # These two hold wherever a notebook is moved.
    os.environ.setdefault(FOLDER_VARIABLE, str(folder / FOLDER_NAME))
    os.environ[COURSE_VARIABLE] = str(folder)

    class PrivateServer(ServerApp):
        def init_httpserver(self) -> None:
            # A file can set these under names that outrank the command line, so set the result.
            if "ip" not in chosen:
                self.ip = LOOPBACK
            if "token" not in chosen:
                self.identity_provider.token = token
                self.identity_provider.token_generated = True  # or the link would leave it out
            super().init_httpserver()

    LabApp.serverapp_class = PrivateServer
    LabApp.initialize_server(argv=[*arguments, *options]).start()
