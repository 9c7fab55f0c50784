"""Open JupyterLab for a learner."""

import os
import secrets
from pathlib import Path

from jupyterlab.labapp import LabApp
from traitlets.config import Config
from traitlets.config.loader import KVArgParseConfigLoader

from lessonlib.checking.store import FOLDER_NAME, FOLDER_VARIABLE
from lessonlib.jupyter.lessons import originals


def read_options(arguments: list[str]) -> tuple[Config, list[str]]:
    """What JupyterLab would make of these arguments, and those that belong to no option."""
    loader = KVArgParseConfigLoader(arguments, aliases=LabApp.aliases, flags=LabApp.flags)
    return loader.load_config(), loader.extra_args


def serve(folder: Path, options: list[str]) -> None:
    """Run JupyterLab in `folder` until it is stopped.

    The defaults go on Jupyter's command line, where they outrank any configuration file that
    opens the server to others. Only the learner's own `options` outrank them.
    """
    defaults = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.allow_root": True,
        "ServerApp.root_dir": folder,
        "IdentityProvider.token": os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24),
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",  # the usual one asks a package registry for a list
        "LabApp.default_url": f"/lab/tree/{originals()[0].name}",
        "LabApp.app_settings_dir": Path(__file__).with_name("settings"),
    }
    # Jupyter takes several of these under more than one class, so compare the setting's name alone.
    chosen = {name for section in read_options(options)[0].values() for name in section}
    arguments = [f"--{key}={v}" for key, v in defaults.items() if key.split(".")[1] not in chosen]
    os.environ.setdefault(FOLDER_VARIABLE, str(folder / FOLDER_NAME))  # wherever a notebook moves
    server = LabApp.initialize_server(argv=[*arguments, *options])
    if "token" not in chosen:
        server.identity_provider.token_generated = True  # or the printed link would leave it out
    server.start()
