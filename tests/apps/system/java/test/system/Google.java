package test.system;

import android.content.*;
import android.content.pm.PackageInfo;
import android.location.Location;
import android.os.*;
import android.view.View;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.function.Consumer;

/** Speaks to Play services as its client libraries do, which only Google's repository has. */
public class Google {
  static final String GMS = "com.google.android.gms";

  static class Wrapper extends Binder {
    private final Object content;

    Wrapper(Object content) {
      this.content = content;
    }
  }

  static Parcel call(IBinder service, int code, Consumer<Parcel> arguments) {
    Parcel data = Parcel.obtain(), reply = Parcel.obtain();
    try {
      data.writeInterfaceToken(service.getInterfaceDescriptor());
      arguments.accept(data);
      service.transact(code, data, reply, 0);
    } catch (RemoteException failed) {
      throw new RuntimeException(failed);
    }
    reply.readException();
    return reply;
  }

  static IBinder callback(Consumer<Parcel> then) {
    Binder binder = new Binder() {
      @Override
      protected boolean onTransact(int code, Parcel data, Parcel reply, int flags) {
        data.enforceInterface("callback");
        then.accept(data);
        return true;
      }
    };
    binder.attachInterface(null, "callback");
    return binder;
  }

  /** An object with one field. */
  static void writeObject(Parcel out, int field, Consumer<Parcel> value) {
    Parcel content = Parcel.obtain();
    value.accept(content);
    out.writeInt(1);
    out.writeInt((content.dataSize() + 4) << 16 | 20293);
    out.writeInt(content.dataSize() << 16 | field);
    out.appendFrom(content, 0, content.dataSize());
  }

  static void available(Main main) throws Exception {
    for (String name : new String[] {GMS, "com.android.vending"}) {
      PackageInfo info = main.getPackageManager().getPackageInfo(name, 64);
      byte[] digest = MessageDigest.getInstance("SHA-1").digest(info.signatures[0].toByteArray());
      main.say(new BigInteger(1, digest).toString(16) + " " + (info.versionCode > 250_000_000));
    }
  }

  static void map(Main main) throws Exception {
    ClassLoader loader = main.createPackageContext(GMS, 3).getClassLoader();
    IBinder creator = (IBinder) loader.loadClass(GMS + ".maps.internal.CreatorImpl").newInstance();
    IBinder holder = call(creator, 3, out -> out.writeStrongBinder(new Wrapper(main))).readStrongBinder();
    IBinder wrapper = call(holder, 8, out -> {}).readStrongBinder();
    java.lang.reflect.Field content = wrapper.getClass().getDeclaredFields()[0];
    content.setAccessible(true);
    main.setContentView((View) content.get(wrapper));
    call(holder, 9, out -> out.writeStrongBinder(callback(ready -> {
      if (main.request.hasExtra("fail")) throw new IllegalStateException("no place");
      IBinder map = ready.readStrongBinder();
      call(map, 30, in -> in.writeStrongBinder(callback(
          tapped -> main.say(call(tapped.readStrongBinder(), 6, none -> {}).readString()))));
      IBinder marker = call(map, 11, in -> writeObject(in, 3, title -> title.writeString("Home"))).readStrongBinder();
      main.say(call(marker, 6, none -> {}).readString());
      call(marker, 5, in -> in.writeString("Work"));
    })));
    main.say("asked");
  }

  static boolean connect(Main main, String action, Consumer<IBinder> then) {
    return main.bindService(new Intent(action).setPackage(GMS), new ServiceConnection() {
      public void onServiceConnected(ComponentName name, IBinder broker) {
        call(broker, 46, out -> out.writeStrongBinder(callback(done -> {
          if (done.readInt() == 0) then.accept(done.readStrongBinder());
        })));
      }

      public void onServiceDisconnected(ComponentName name) {}
    }, Context.BIND_AUTO_CREATE);
  }

  static void locate(Main main) {
    IBinder listener = callback(in -> main.say((int) in.readTypedObject(Location.CREATOR).getLatitude()));
    connect(main, "com.google.android.location.internal.GoogleLocationManagerService.START",
        service -> call(service, 59, out -> writeObject(out, 3, field -> field.writeStrongBinder(listener))));
  }

  static void drive(Main main) {
    main.say(connect(main, GMS + ".drive.ApiService.START", service -> {}));
  }

  static void signIn(Main main) {
    main.startActivityForResult(new Intent(GMS + ".auth.GOOGLE_SIGN_IN").setPackage(GMS), 1);
  }
}
