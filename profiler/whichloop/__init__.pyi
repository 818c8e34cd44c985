from whichloop import _recorder as _recorder
from whichloop import kernels as kernels
from whichloop.analysis.advice import Advice as Advice
from whichloop.frontends.accelerate import Acceleration as Acceleration
from whichloop.frontends.accelerate import accelerate as accelerate
from whichloop.frontends.compare import Comparison as Comparison
from whichloop.frontends.compare import compare as compare
from whichloop.frontends.explain import explain as explain
from whichloop.frontends.explain import loops_of as loops_of
from whichloop.frontends.features import features as features
from whichloop.frontends.region import region as region
from whichloop.frontends.targets import targets as targets
from whichloop.frontends.trace import trace as trace
from whichloop.model.data import Loop as Loop
from whichloop.model.saving import ProfileError as ProfileError
from whichloop.profile import Profile as Profile
from whichloop.profile import load as load
from whichloop.profile import merge as merge

__version__: str
