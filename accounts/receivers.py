"""Listens to models rather than views, so that the admin and the shell announce their changes too."""

from typing import Any

from allauth.idp.oidc.models import Token
from django.contrib.auth.signals import user_logged_out
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.utils import timezone

from .models import Grant, Key, User
from .signals import announce_access_change


@receiver(post_save, sender=User)
def user_saved(instance: User, created: bool, raw: bool, update_fields: Any, **_: Any) -> None:
    if created and not raw:
        instance.keys.create(name="Default")
    elif update_fields != {"last_login"}:
        announce_access_change(instance.pk)


@receiver(post_delete, sender=User)
def user_deleted(instance: User, **_: Any) -> None:
    announce_access_change(instance.pk)


@receiver([post_save, post_delete], sender=Key)
def key_changed(instance: Key, created: bool = False, **_: Any) -> None:
    if not created:
        announce_access_change(instance.user_id)


@receiver(post_save, sender=Token)
def consent_given(instance: Token, **_: Any) -> None:
    if instance.type == Token.Type.AUTHORIZATION_CODE:
        name = instance.client.name or "Unnamed app"
        Grant.objects.update_or_create({"name": name}, user_id=instance.user_id, client_id=instance.client_id)


@receiver(post_delete, sender=Grant)
def grant_revoked(instance: Grant, **_: Any) -> None:
    instance.tokens.delete()
    announce_access_change(instance.user_id)


@receiver(post_delete, sender=Token)
def token_revoked(instance: Token, **_: Any) -> None:
    if instance.type == Token.Type.ACCESS_TOKEN and instance.expires_at > timezone.now():
        announce_access_change(instance.user_id)


@receiver(user_logged_out)
def signed_out(user: User | None, request: Any, **_: Any) -> None:
    if user and user.pk:
        # Django sends this signal while the session still exists.
        request.session.flush()
        announce_access_change(user.pk)
