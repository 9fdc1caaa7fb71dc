from django import template

from core.access.numbers import summary_number

register = template.Library()
register.filter("summary_number", summary_number)
