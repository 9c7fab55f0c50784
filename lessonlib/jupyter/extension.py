"""What any Jupyter server needs for the lessons. Installing the package switches it on."""

lazy from jupyter_server.serverapp import ServerApp

from lessonlib.jupyter.saving import pre_save_hook

# An upload to the form is one message, and Tornado hangs up on any above 10 MB. This is Jupyter's
# own limit for a request, and just above the largest file that `read_table` takes.
LARGEST_MESSAGE = 512 * 2**20


def _load_jupyter_server_extension(server: ServerApp) -> None:
    server.contents_manager.register_pre_save_hook(pre_save_hook)
    server.web_app.settings.setdefault("websocket_max_message_size", LARGEST_MESSAGE)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
