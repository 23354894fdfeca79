from typing import Any

from allauth.account.forms import LoginForm
from django import forms

from .models import Key
from .views import SIGN_IN_HINT


class SignInForm(LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["login"] = self.request.session.pop(SIGN_IN_HINT, "")


class KeyForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Key
        fields = ["name"]
        error_messages = {
            "name": {
                "required": "Give the key a name.",
                "max_length": "A key’s name has at most %(limit_value)d characters.",
            }
        }
