"""JupyterHub's settings for a class. Add your own authenticator, and serve it over HTTPS."""

c = get_config()  # noqa: F821

c.Spawner.cmd = [
    "sh",
    "-c",
    'lessonlib copy && export LESSONLIB_PROGRESS="$HOME/regression-lessons/.lessonlib-progress" '
    '&& exec jupyterhub-singleuser "$@"',
    "sh",
]
c.Spawner.notebook_dir = "~/regression-lessons"
c.Spawner.default_url = "/lab/tree/00_start_here.ipynb"
# Each lesson that is left open keeps a kernel, so stop those that have been idle for 30 minutes.
c.Spawner.args = [
    "--MappingKernelManager.cull_idle_timeout=1800",
    "--MappingKernelManager.cull_connected=True",
]
