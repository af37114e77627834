"""What every test server would load for itself. Polars is left out, because its threads do not survive a fork."""

import app.cli.listening  # noqa: F401
from app.web.rendering import templates
from app.web.routes import routers
from app.web.warming import warm_up

routers()
warm_up()
for name in templates.list_templates():
    templates.get_template(name)
