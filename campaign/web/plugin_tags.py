"""The template tags and filters of the plug-ins, gathered in one library."""

from django import template

from campaign.config import plugins

register = template.Library()
for module in plugins.modules("tags"):
    register.tags |= module.register.tags
    register.filters |= module.register.filters
