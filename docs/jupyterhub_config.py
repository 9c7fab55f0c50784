"""JupyterHub's settings for a class. Add your own authenticator, and serve it over HTTPS."""

# For a course of your own, give its folder, which learners must be able to read.
COURSE = ""
FIRST_LESSON = "00_start_here.ipynb"

START = """
folder="$HOME/regression-lessons"
lessonlib copy "$folder" ${1:+--course "$1"}
export LESSONLIB_PROGRESS="$folder/.lessonlib-progress" LESSONLIB_COURSE="$folder"
mkdir -p "$folder" && shift && exec jupyterhub-singleuser "$@"
"""

c = get_config()  # noqa: F821

c.Spawner.cmd = ["sh", "-c", START, "sh", COURSE]
c.Spawner.notebook_dir = "~/regression-lessons"
c.Spawner.default_url = f"/lab/tree/{FIRST_LESSON}"
# Each lesson that is left open keeps a kernel, so stop those that have been idle for 30 minutes.
c.Spawner.args = [
    "--MappingKernelManager.cull_idle_timeout=1800",
    "--MappingKernelManager.cull_connected=True",
]
