from django import template
from django.conf import settings
from django.forms import BoundField

register = template.Library()


@register.simple_tag
def sign_in_options() -> dict[str, bool]:
    return {"google": settings.GOOGLE_SIGN_IN, "signup": settings.ACCOUNT_SIGNUP_ENABLED}


@register.filter
def styled(field: BoundField) -> str:
    """The field's input. The first one that is empty or wrong takes the focus."""
    to_fill = next(
        (other.name for other in field.form.visible_fields() if other.errors or not other.value()), None
    )
    return field.as_widget(attrs={"class": "field", "placeholder": False, "autofocus": field.name == to_fill})
