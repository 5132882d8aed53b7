"""The slash commands that Discord is told about: a cog for each family, and where it is offered."""

from discord import app_commands
from discord.ext.commands import Cog, GroupCog

from bot.features.characters import commands as character_sheets
from bot.features.fights import commands as fighting
from bot.features.help import commands as about
from bot.features.odds import commands as calculating
from bot.features.players import commands as players
from bot.features.roll import commands as rolling
from bot.features.roll import panels as panel_posting
from bot.features.tables import commands as consulting
from bot.features.tables import editing as table_editing
from bot.gateway.slash import everywhere, servers_only, slash


class Rolls(Cog):
    roll = everywhere(slash(rolling.Roll))
    panel = everywhere(slash(panel_posting.Panel))
    doubles = everywhere(slash(rolling.Doubles))
    flip = everywhere(slash(rolling.Flip))
    pick = everywhere(slash(consulting.Pick))


class Odds(Cog):
    stats = everywhere(slash(calculating.Stats))
    compare = everywhere(slash(calculating.Compare))
    attack = everywhere(slash(calculating.Attack))


@everywhere
class Tables(GroupCog, name="table", description="Random tables, with exact chances"):
    create = slash(table_editing.CreateTable)
    import_ = slash(table_editing.ImportTable)
    roll = slash(consulting.RollTable)
    show = slash(consulting.ShowTable)
    list_ = slash(consulting.ListTables)
    edit = slash(table_editing.EditTable)
    export = slash(consulting.ExportTable)
    delete = slash(table_editing.DeleteTable)


@everywhere
class Saved(GroupCog, name="saved", description="Rolls that you keep by name"):
    set_ = slash(players.SaveRoll)
    list_ = slash(players.ListRolls)
    delete = slash(players.DeleteRoll)


@everywhere
class Characters(
    GroupCog, name="character", description="Your characters, whose values your rolls follow"
):
    set_ = slash(character_sheets.SetCharacter)
    use = slash(character_sheets.UseCharacter)
    show = slash(character_sheets.ShowCharacter)
    list_ = slash(character_sheets.ListCharacters)
    export = slash(character_sheets.ExportCharacter)
    import_ = slash(character_sheets.ImportCharacter)
    delete = slash(character_sheets.DeleteCharacter)


@everywhere
class Initiative(GroupCog, name="init", description="The order of turns in a fight"):
    start = slash(fighting.StartFight)
    join = slash(fighting.JoinFight)
    add = slash(fighting.AddToFight)
    next_ = slash(fighting.NextTurn)
    show = slash(fighting.ShowFight)
    hp = slash(fighting.ChangeHitPoints)
    remove = slash(fighting.RemoveFromFight)
    end = slash(fighting.EndFight)


class Players(Cog):
    luck = everywhere(slash(players.Luck))
    forget = everywhere(slash(players.Forget))
    help = everywhere(slash(about.Help))


@servers_only
@app_commands.default_permissions(moderate_members=True)
class Platonic(GroupCog, name="platonic", description="Limit this server to real dice"):
    on = slash(about.PlatonicOn)
    off = slash(about.PlatonicOff)
    status = slash(about.PlatonicStatus)


COGS: tuple[type[Cog], ...] = (
    Rolls,
    Odds,
    Tables,
    Saved,
    Characters,
    Initiative,
    Players,
    Platonic,
)
